package main

// ofParking each leave out of a pass an instance that it depends on.
var ofParking = []mutant{
	{"parked-changes", "parking", reconciler + "inventory.go", "h.changed.Insert(instance)", ""},
	{"parked-timers", "parking", workload + "observe/park.go", "wait > 0", "wait < 0"},
	{"parked-inputs", "parking", workload + "observe/parked.go", "reflect.DeepEqual(p.inputs, parkedInputsOf(s))", "true"},
	{"parked-classes", "parking", workload + "observe/park.go", "classOf(s, of) + change", "change"},
}
