package setup

// addDevicesAndServices adds an entry for each device and service in ambit.toml.
// They are linked only after all are added, because one may name a later one.
func (b *builder) addDevicesAndServices() {
	declarations := make([]*Declaration, len(b.Config.DevicesAndServices))
	for i, declared := range b.Config.DevicesAndServices {
		declarations[i] = b.addDeviceOrService(declared)
	}
	for i, declared := range b.Config.DevicesAndServices {
		b.linkDeviceOrService(declared, declarations[i])
	}
}

func (b *builder) addDeviceOrService(declared DeviceOrService) *Declaration {
	d := &Declaration{
		Kind:        declared.Kind,
		Name:        declared.Text,
		Runtime:     AmbitRuntime,
		Scope:       User,
		File:        declared.File,
		Line:        declared.Line,
		Address:     declared.Address,
		FromProject: declared.FromProject,
	}
	if declared.FromProject {
		d.Scope = Project
		b.ActiveProject = b.ProjectRoot
	}
	b.addDeclaration(d.Kind.ID(d.Name), d.Name, d)
	return d
}

// linkDeviceOrService makes d need the device that it runs on, and makes its users need d.
func (b *builder) linkDeviceOrService(declared DeviceOrService, d *Declaration) {
	id := d.Kind.ID(d.Name)
	for _, mention := range declared.Device {
		if device := b.findDevice(mention); device != nil && device.ID != id {
			d.Needs = append(d.Needs, device.ID)
		}
	}
	for _, mention := range declared.UsedBy {
		if user := b.findEntry(mention); user != nil && user.ID != id {
			user.addNeed(id)
		}
	}
}
