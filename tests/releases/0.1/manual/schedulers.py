from rayreconcile import Gang, Placement, Scheduler, Settings


class Sized(Scheduler):
    def place(self, gang: Gang, pod_set: str) -> Placement:
        members = sum(each.count for each in gang.pod_sets)
        return Placement(
            labels={"example.com/gang": gang.owner.name, "example.com/members": str(members)},
            spec={"schedulerName": "example"},
        )


settings = Settings(scheduler=Sized())
