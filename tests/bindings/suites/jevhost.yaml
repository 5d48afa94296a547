judge: none
