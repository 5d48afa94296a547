# `jevhost snapshot URL` prints a page in this form.
page: {url: "https://shop.test/basket", title: "Basket"}
nodes:
- n1 heading "Your basket"
- n2 status "Order 1042 placed"
- n3 button "Save for later"
- n4 button "Delete Möbius mug"
- n5 dialog "Newsletter":
  - n6 button "Subscribe"
  - n7 button "Not now"
