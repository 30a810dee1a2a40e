import sys

line = input()
if sys.argv[1] == "0":
    print(format(int(line), "b").translate(str.maketrans("01", "ab")))
else:
    print(int(line.translate(str.maketrans("ab", "01")), 2))
