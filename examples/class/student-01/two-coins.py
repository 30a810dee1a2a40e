n, price = map(int, input().split())
seen = {}
for place, coin in enumerate(map(int, input().split()), 1):
    if price - coin in seen:
        print(seen[price - coin], place)
        break
    seen[coin] = place
