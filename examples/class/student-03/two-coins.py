n, price = map(int, input().split())
coins = list(map(int, input().split()))
first = next(i for i in range(n) if price - coins[i] in coins)
print(first + 1, coins.index(price - coins[first]) + 1)
