"""The standard library's ThreadPoolExecutor as a subject."""
from concurrent.futures import ThreadPoolExecutor

import poolprobe

poolprobe.main(lambda size: ThreadPoolExecutor(max_workers=size))
