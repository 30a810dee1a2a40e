# Wrong in the last group: `/` goes through a double, which has only 53 bits.
guests = int(input())
print(int(guests * (guests - 1) / 2))
