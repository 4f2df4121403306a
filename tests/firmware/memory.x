/* QEMU's boards are given this much. Only the image that measures the stack needs more than 40K. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM : ORIGIN = 0x20000000, LENGTH = 1200K
}
