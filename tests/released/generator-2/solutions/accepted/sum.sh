read n
read a
echo $((${a// /+}))
