import math

posts = [tuple(map(int, input().split())) for _ in range(int(input()))]
print("%.2f" % sum(math.dist(posts[i - 1], posts[i]) for i in range(len(posts))))
