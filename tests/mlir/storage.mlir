// Reads the file that TENSOR0 names as COO and as 2 x 2 blocks, both with 8-bit positions and
// coordinates, converts the first to CSR, and prints what is stored.

#coo = #sparse_tensor.encoding<{
  map = (i, j) -> (i : compressed(nonunique), j : singleton(soa)), posWidth = 8, crdWidth = 8
}>
#csr = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
#bsr = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense),
  posWidth = 8, crdWidth = 8
}>

func.func private @getTensorFilename(index) -> !llvm.ptr

func.func @main() {
  %c0 = arith.constant 0 : index
  %path = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %coo = sparse_tensor.new %path : !llvm.ptr to tensor<?x?xf64, #coo>
  %bsr = sparse_tensor.new %path : !llvm.ptr to tensor<?x?xf64, #bsr>
  %csr = sparse_tensor.convert %coo : tensor<?x?xf64, #coo> to tensor<?x?xf64, #csr>
  sparse_tensor.print %csr : tensor<?x?xf64, #csr>
  sparse_tensor.print %bsr : tensor<?x?xf64, #bsr>
  return
}
