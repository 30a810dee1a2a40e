from math import hypot

n = int(input())
posts = [tuple(map(int, input().split())) for _ in range(n)]
print(sum(hypot(x - u, y - v) for (x, y), (u, v) in zip(posts, posts[1:] + posts[:1])))
