read n
echo $((n / 2)).$((n % 2 * 5))
