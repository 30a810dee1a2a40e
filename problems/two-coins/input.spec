# That some two coins make the price is more than a spec can say; validator.rs checks it.
n: 2..1000, price: 2..2000
coin[n]: 1..1000
