# Wrong: searches depth first, so the first path found need not be the shortest.
from collections import deque


def follow(cells, here, goal, hand):
    heading, visited = 1, 1
    while here != goal:
        heading *= hand
        while here + heading not in cells:
            heading /= hand
        here += heading
        visited += 1
    return visited


def shortest(cells, start, goal):
    visited = {start: 1}
    queue = deque([start])
    while goal not in visited:
        here = queue.pop()
        for there in (here + 1, here + 1j, here - 1, here - 1j):
            if there in cells and there not in visited:
                visited[there] = visited[here] + 1
                queue.append(there)
    return visited[goal]


for _ in range(int(input())):
    width, height = map(int, input().split())
    rows = [input().strip() for _ in range(height)]
    cells = {complex(x, y): c for y, row in enumerate(rows) for x, c in enumerate(row) if c != "#"}
    start, goal = (next(at for at in cells if cells[at] == mark) for mark in "SE")
    left, right = (follow(cells, start, goal, hand) for hand in (-1j, 1j))
    print(left, right, shortest(cells, start, goal))
