/** @type {import("../save.mjs").Visits} */
export const VISITS = {
  "gitea-pull": { path: "/ada/booking-app/pulls/10?lang=en-US", shows: ".merge-section" },
  "gitea-branches": { path: "/ada/booking-app/branches?lang=en-US", shows: "text=old-checkout" },
  "gitea-overview-menu": {
    path: "/issues?type=your_repositories&sort=oldest&lang=en-US",
    act: (page) => page.locator(".list-header .dropdown", { hasText: "Oldest" }).click(),
    shows: ".list-header .menu.visible",
  },
  "gitea-collaborators": { path: "/ada/booking-app/settings/collaboration?lang=en-US", shows: ".flex-item" },
  "gitea-create-error": {
    path: "/repo/create?lang=en-US",
    async act(page) {
      await page.fill("#repo_name", "handbook");
      await page.fill("#description", "Rules for summer staff");
      await page.check("input[name=private]");
      await page.press("#repo_name", "Enter");
    },
    shows: ".flash-error",
  },
  "gitea-releases-pt": { path: "/ada/booking-app/releases?lang=pt-BR", shows: "#release-list" },
  "gitea-repositories-zh": { path: "/-/admin/repos?sort=alphabetically&lang=zh-CN", shows: "table" },
  "gitea-account-pl": { path: "/user/settings/account?lang=pl-PL", shows: "text=office@harbour.example" },
  "mediawiki-berths": { path: "/index.php?title=Guest_berths", shows: "th.headerSort" },
  "mediawiki-changes": {
    path: "/index.php?title=Special:RecentChanges&enhanced=0",
    shows: ".mw-rcfilters-ui-filterTagItemWidget",
  },
  "mediawiki-diff-nl": { path: "/index.php?title=Opening_hours&diff=cur&uselang=nl", shows: "table.diff" },
  "mediawiki-preferences-fr": {
    path: "/index.php?title=Special:Preferences&uselang=fr#mw-prefsection-watchlist",
    shows: ".oo-ui-tabOptionWidget",
  },
  "mediawiki-login-error-de": {
    path: "/index.php?title=Special:UserLogin&uselang=de",
    signedOut: true,
    async act(page, password) {
      await page.fill("#wpName1", "Carla");
      await page.fill("#wpPassword1", `${password}!`);
      await page.check("#wpRemember");
      await page.click("#wpLoginAttempt");
    },
    shows: ".mw-message-box-error, .errorbox",
  },
  "labelstudio-home": { path: "/", shows: "text=Lost property" },
  "labelstudio-export-dialog": { path: "/projects/1/data/export", shows: "text=JSON-MIN" },
  "labelstudio-account": { path: "/user/account/personal-info", shows: "input[name=first_name]" },
};
