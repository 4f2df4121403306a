// Reads the file that MATRIX0 names through the six symbols of 2020. It prints the numbers of rows,
// columns and items, and then the matrix.

func.func private @getMatrix(index) -> !llvm.ptr
func.func private @openMatrix(!llvm.ptr, memref<index>, memref<index>, memref<index>)
func.func private @readMatrixItem(memref<index, strided<[], offset: 1>>, memref<index>, memref<f64>)
func.func private @closeMatrix()

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64

  %rows_cell = memref.alloca() : memref<index>
  %cols_cell = memref.alloca() : memref<index>
  %items_cell = memref.alloca() : memref<index>
  %path = call @getMatrix(%c0) : (index) -> !llvm.ptr
  call @openMatrix(%path, %rows_cell, %cols_cell, %items_cell)
    : (!llvm.ptr, memref<index>, memref<index>, memref<index>) -> ()
  %rows = memref.load %rows_cell[] : memref<index>
  %cols = memref.load %cols_cell[] : memref<index>
  %items = memref.load %items_cell[] : memref<index>

  %a = memref.alloc(%rows, %cols) : memref<?x?xf64>
  linalg.fill ins(%zero : f64) outs(%a : memref<?x?xf64>)

  // The row goes through a view, so its descriptor has an offset.
  %pair = memref.alloca() : memref<2xindex>
  %row_cell = memref.subview %pair[1][1][1] : memref<2xindex> to memref<index, strided<[], offset: 1>>
  %col_cell = memref.alloca() : memref<index>
  %value_cell = memref.alloca() : memref<f64>
  scf.for %item = %c0 to %items step %c1 {
    func.call @readMatrixItem(%row_cell, %col_cell, %value_cell)
      : (memref<index, strided<[], offset: 1>>, memref<index>, memref<f64>) -> ()
    %row = memref.load %pair[%c1] : memref<2xindex>
    %col = memref.load %col_cell[] : memref<index>
    %value = memref.load %value_cell[] : memref<f64>
    memref.store %value, %a[%row, %col] : memref<?x?xf64>
  }
  call @closeMatrix() : () -> ()

  vector.print %rows : index
  vector.print %cols : index
  vector.print %items : index
  scf.for %row = %c0 to %rows step %c1 {
    %lane = vector.transfer_read %a[%row, %c0], %zero : memref<?x?xf64>, vector<4xf64>
    vector.print %lane : vector<4xf64>
  }
  memref.dealloc %a : memref<?x?xf64>
  return
}
