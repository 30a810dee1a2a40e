// Directions go clockwise from up, so three quarter turns face left.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

const int DX[] = {0, 1, 0, -1}, DY[] = {-1, 0, 1, 0};
int width, height;
std::vector<std::string> maze;

bool is_open(int x, int y) {
    return 0 <= x && x < width && 0 <= y && y < height && maze[y][x] != '#';
}

int follow(int x, int y, int hand) {
    int heading = 0, visited = 1;
    while (maze[y][x] != 'E') {
        heading = (heading + hand) % 4;
        while (!is_open(x + DX[heading], y + DY[heading])) heading = (heading + 4 - hand) % 4;
        x += DX[heading], y += DY[heading], visited++;
    }
    return visited;
}

int shortest(int start_x, int start_y) {
    std::vector<std::vector<int>> visited(height, std::vector<int>(width));
    std::queue<std::pair<int, int>> queue;
    queue.push({start_x, start_y});
    visited[start_y][start_x] = 1;
    for (;; queue.pop()) {
        auto [x, y] = queue.front();
        if (maze[y][x] == 'E') return visited[y][x];
        for (int d = 0; d < 4; d++) {
            if (!is_open(x + DX[d], y + DY[d]) || visited[y + DY[d]][x + DX[d]]) continue;
            visited[y + DY[d]][x + DX[d]] = visited[y][x] + 1;
            queue.push({x + DX[d], y + DY[d]});
        }
    }
}

int main() {
    int count;
    std::cin >> count;
    while (count--) {
        std::cin >> width >> height;
        maze.resize(height);
        int x = 0, y = 0;
        for (int row = 0; row < height; row++) {
            std::cin >> maze[row];
            if (maze[row].find('S') != std::string::npos) x = maze[row].find('S'), y = row;
        }
        std::cout << follow(x, y, 3) << ' ' << follow(x, y, 1) << ' ' << shortest(x, y) << '\n';
    }
}
