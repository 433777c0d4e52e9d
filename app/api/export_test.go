package api

// Operations lets the tests insist on a row for each one.
var Operations = operations
