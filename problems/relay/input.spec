number: 0..1000
