import math

posts = [tuple(map(int, input().split())) for _ in range(int(input()))]
print(sum(math.dist(posts[i], posts[i + 1]) for i in range(len(posts))))
