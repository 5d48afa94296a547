//! Signs in to the demo application, and adds a supplier.
//!
//! ```sh
//! python3 fixtures/demo/app.py &
//! DEMO_PASSWORD=demo-password cargo run --example supplier -- http://127.0.0.1:8600/
//! ```

use jevhost::{Host, Input};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("usage: supplier URL")?;
    let password = std::env::var("DEMO_PASSWORD").map_err(|_| "DEMO_PASSWORD is not set")?;
    let host = Host::builder().secret("password", password).launch().await?;

    let mut page = host.open(&url).await?;
    page.form([("Username", "ada".into()), ("Password", Input::secret("password"))]).await?;
    page.click("the button that logs me in").await?;

    page.click("the link to add a supplier").await?;
    page.form([("Name", "Nordlys Bakery"), ("Email", "post@nordlys.example"), ("Country", "Norway")]).await?;
    page.click("Save").await?;
    page.expect("the supplier was saved").await?;
    println!("{}", page.snapshot().await?);

    host.close().await;
    Ok(())
}
