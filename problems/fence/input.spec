n: 3..1000
repeat n {
  x y: -10^6..10^6
}
