"""A script in the manner of pyACL's users: a report thread, queued copies and callbacks."""

import acl
import acl.rt as acl_rt
from acl.rt import memcpy

ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST = 1, 2
ACL_CALLBACK_BLOCK = 1


def check(name, ret):
    if ret != 0:
        raise RuntimeError(f"{name} failed, ret={ret}")


class Pipeline:
    def __init__(self):
        self.running = True
        check("init", acl.init())
        check("set_device", acl.rt.set_device(0))
        self.context, ret = acl.rt.create_context(0)
        check("create_context", ret)
        self.stream, ret = acl_rt.create_stream()
        check("create_stream", ret)
        self.thread, ret = acl.util.start_thread(self.report_loop, [100])
        check("start_thread", ret)
        for stream in (self.stream, 0):
            check("subscribe_report", acl.rt.subscribe_report(self.thread, stream))

    def report_loop(self, args):
        while self.running:
            acl.rt.process_report(args[0])

    def on_done(self, args):
        pointer, size = args
        print(acl.util.ptr_to_bytes(pointer, size).decode())

    def echo(self, data):
        size = len(data)
        device, ret = acl.rt.malloc(size, 0)
        check("malloc", ret)
        host, ret = acl.rt.malloc_host(size)
        check("malloc_host", ret)
        assert "bytes_to_ptr" in dir(acl.util)
        source = acl.util.bytes_to_ptr(data)
        check("memcpy", memcpy(device, size, source, size, ACL_MEMCPY_HOST_TO_DEVICE))
        ret = acl.rt.memcpy_async(host, size, device, size, ACL_MEMCPY_DEVICE_TO_HOST, self.stream)
        check("memcpy_async", ret)
        ret = acl.rt.launch_callback(self.on_done, [host, size], ACL_CALLBACK_BLOCK, self.stream)
        check("launch_callback", ret)
        check("synchronize_stream", acl.rt.synchronize_stream(self.stream))
        check("free", acl.rt.free(device))
        check("free_host", acl.rt.free_host(host))

    def release(self):
        self.running = False
        check("stop_thread", acl.util.stop_thread(self.thread))
        for stream in (self.stream, 0):
            check("unsubscribe_report", acl.rt.unsubscribe_report(self.thread, stream))
        check("destroy_stream", acl.rt.destroy_stream(self.stream))
        check("destroy_context", acl.rt.destroy_context(self.context))
        check("reset_device", acl.rt.reset_device(0))
        check("finalize", acl.finalize())


pipeline = Pipeline()
for word in (b"first", b"second"):
    pipeline.echo(word)
pipeline.release()
