# Wrong: leaves a failed guess in the range, and so never reaches 1000.
low, high = 1, 1000
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "correct":
        break
    low, high = (guess, high) if reply == "higher" else (low, guess)
