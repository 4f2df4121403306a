// Reads other ranks, level maps, coordinate widths and value types, and prints each stored entry.

#csc = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed) }>
#rotated = #sparse_tensor.encoding<{
  map = (i, j, k) -> (k : compressed, i : compressed, j : compressed), posWidth = 16, crdWidth = 16
}>
#blocks = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 3 : compressed, i mod 2 : compressed,
                   j mod 3 : compressed),
  crdWidth = 32
}>

func.func private @getTensorFilename(index) -> !llvm.ptr

func.func @print_position(%i : index, %j : index, %k : index) {
  %position = vector.from_elements %i, %j, %k : vector<3xindex>
  vector.print %position : vector<3xindex>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cube = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %pattern = call @getTensorFilename(%c1) : (index) -> !llvm.ptr

  %a = sparse_tensor.new %cube : !llvm.ptr to tensor<?x?x?xi16, #rotated>
  sparse_tensor.foreach in %a : tensor<?x?x?xi16, #rotated> do {
  ^entry(%i : index, %j : index, %k : index, %value : i16):
    func.call @print_position(%i, %j, %k) : (index, index, index) -> ()
    vector.print %value : i16
  }

  %b = sparse_tensor.new %pattern : !llvm.ptr to tensor<?x?xcomplex<f32>, #csc>
  sparse_tensor.foreach in %b : tensor<?x?xcomplex<f32>, #csc> do {
  ^entry(%i : index, %j : index, %value : complex<f32>):
    func.call @print_position(%i, %j, %c0) : (index, index, index) -> ()
    %imaginary = complex.im %value : complex<f32>
    vector.print %imaginary : f32
  }

  %c = sparse_tensor.new %pattern : !llvm.ptr to tensor<4x6xf32, #blocks>
  sparse_tensor.foreach in %c : tensor<4x6xf32, #blocks> do {
  ^entry(%i : index, %j : index, %value : f32):
    func.call @print_position(%i, %j, %c0) : (index, index, index) -> ()
  }
  return
}
