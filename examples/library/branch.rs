//! Branches on a yes/no question about plain text. No browser starts.
//!
//! ```sh
//! cargo run --example branch -- "The parcel came on Monday, and the vase in it was broken."
//! ```

use jevhost::Host;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let message = std::env::args().nth(1).ok_or("usage: branch MESSAGE")?;
    let host = Host::builder().launch().await?;

    // A judge that fails is an error, so neither branch is taken.
    if host.ask(&message, "Was something broken?").await?.answer {
        println!("send it to returns");
    } else {
        println!("send it to the front desk");
    }
    Ok(())
}
