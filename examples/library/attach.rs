//! Fills a form in a tab that another program has opened. `playwright.mjs` is that program, and starts this one.

use jevhost::Host;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [cdp_url, target_id] = arguments.as_slice() else { return Err("usage: attach CDP_URL TARGET_ID".into()) };
    let host = Host::builder().connect(cdp_url).await?;

    let mut page = host.attach(target_id).await?;
    page.click("the link to add a supplier").await?;
    page.form([("Name", "Kvitfjell Coffee"), ("Email", "hei@kvitfjell.example"), ("Country", "Norway")]).await?;

    // The tab and the browser stay open for their owner.
    page.close().await;
    host.close().await;
    Ok(())
}
