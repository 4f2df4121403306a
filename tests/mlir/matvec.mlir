// Reads the file that TENSOR0 names as CSR, and prints its product with (1, 10, 100, 1000).

#csr = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>

func.func private @getTensorFilename(index) -> !llvm.ptr

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %x = arith.constant dense<[1.0, 10.0, 100.0, 1000.0]> : tensor<4xf64>

  %path = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %a = sparse_tensor.new %path : !llvm.ptr to tensor<?x4xf64, #csr>
  %rows = tensor.dim %a, %c0 : tensor<?x4xf64, #csr>
  %empty = tensor.empty(%rows) : tensor<?xf64>
  %zeros = linalg.fill ins(%zero : f64) outs(%empty : tensor<?xf64>) -> tensor<?xf64>
  %y = linalg.matvec ins(%a, %x : tensor<?x4xf64, #csr>, tensor<4xf64>)
                     outs(%zeros : tensor<?xf64>) -> tensor<?xf64>

  %result = vector.transfer_read %y[%c0], %zero : tensor<?xf64>, vector<4xf64>
  vector.print %result : vector<4xf64>
  bufferization.dealloc_tensor %a : tensor<?x4xf64, #csr>
  return
}
