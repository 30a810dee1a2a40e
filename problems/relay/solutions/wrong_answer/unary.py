import sys

line = input()
print("a" * int(line) if sys.argv[1] == "0" else len(line))
