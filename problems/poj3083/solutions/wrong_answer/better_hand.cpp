// Wrong: takes the better hand for the shortest path.
#include <iostream>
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
        int left = follow(x, y, 3), right = follow(x, y, 1);
        std::cout << left << ' ' << right << ' ' << std::min(left, right) << '\n';
    }
}
