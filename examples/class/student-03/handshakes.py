total = 0
for guest in range(int(input())):
    total += guest
print(total)
