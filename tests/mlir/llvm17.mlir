// Reads the file that TENSOR0 names, in the syntax of LLVM 17.

#csr = #sparse_tensor.encoding<{ lvlTypes = ["dense", "compressed"] }>
func.func private @getTensorFilename(index) -> !llvm.ptr
func.func @main() {
  %c0 = arith.constant 0 : index
  %path = call @getTensorFilename(%c0) : (index) -> !llvm.ptr
  %a = sparse_tensor.new %path : !llvm.ptr to tensor<?x?xf64, #csr>
  %n = sparse_tensor.number_of_entries %a : tensor<?x?xf64, #csr>
  vector.print %n : index
  return
}
