from geometry import perimeter

print(perimeter([complex(*map(int, input().split())) for _ in range(int(input()))]))
