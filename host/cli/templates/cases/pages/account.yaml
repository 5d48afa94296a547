page: {url: "https://shop.test/account", title: "Account"}
nodes:
- n1 heading "Your account"
- n2 link "Sign out"
