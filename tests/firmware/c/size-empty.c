/* The image without sparsely, against which the others are measured. */

int main(void) { return 0; }
