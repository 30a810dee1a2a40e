read n
read a
echo $(((${a// /+}) % 256))
