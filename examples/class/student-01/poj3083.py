import sys
from collections import deque

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def free(rows, r, c):
    return 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] != "#"


def follow(rows, r, c, hand):
    way = next(d for d, (dr, dc) in enumerate(STEPS) if free(rows, r + dr, c + dc))
    cells = 1
    while rows[r][c] != "E":
        way = (way + hand) % 4
        while not free(rows, r + STEPS[way][0], c + STEPS[way][1]):
            way = (way - hand) % 4
        r, c, cells = r + STEPS[way][0], c + STEPS[way][1], cells + 1
    return cells


def shortest(rows, r, c):
    queue, seen = deque([(r, c, 1)]), {(r, c)}
    while True:
        r, c, cells = queue.popleft()
        if rows[r][c] == "E":
            return cells
        for dr, dc in STEPS:
            if free(rows, r + dr, c + dc) and (r + dr, c + dc) not in seen:
                seen.add((r + dr, c + dc))
                queue.append((r + dr, c + dc, cells + 1))


words = iter(sys.stdin.read().split())
for _ in range(int(next(words))):
    _, height = next(words), int(next(words))
    rows = [next(words) for _ in range(height)]
    r = next(r for r in range(height) if "S" in rows[r])
    c = rows[r].index("S")
    print(follow(rows, r, c, -1), follow(rows, r, c, 1), shortest(rows, r, c))
