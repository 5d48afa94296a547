module policy

go 1.24

require jevhost v0.0.0

replace jevhost => ./jevhost
