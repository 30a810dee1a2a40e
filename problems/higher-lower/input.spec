hidden: 1..1000
