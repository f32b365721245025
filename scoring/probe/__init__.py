"""The probe: can an agent that has never seen a server work from what the server tells it?"""
