module jevhost

go 1.24
