# The count of mazes, then each maze: its width and height, and its rows.
t: 1..1000
repeat t {
  w: 3..40, h: 3..40
  grid maze[h][w]: "#." {
    border "#"
    place "S" "E" on border apart
    path "S" "E" through "."
  }
}
