name: guo_lu
