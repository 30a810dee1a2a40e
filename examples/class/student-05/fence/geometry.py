def perimeter(points):
    return sum(abs(points[i] - points[i - 1]) for i in range(len(points)))
