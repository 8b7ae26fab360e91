import asyncio

from amrlit.view.batching import Batcher, Overloaded


def send(*requests, **limits):
    """The reply to each of these concurrent requests, and the batches that were run."""
    batches = []

    def invert(numbers):
        batches.append(numbers)
        return [1 / number for number in numbers]

    async def together():
        batcher = Batcher(invert, **limits)
        return await asyncio.gather(*map(batcher.submit, requests), return_exceptions=True)

    return asyncio.run(together()), batches


def test_concurrent_requests_share_a_batch_and_get_their_own_replies():
    assert send([1, 2], [], [4]) == ([[1, 0.5], [], [0.25]], [[1, 2, 4]])


def test_a_batch_is_bounded_but_a_request_is_never_split():
    _, batches = send([1], [2], [3], [4, 5, 6], [7], batch_items=2)
    assert batches == [[1, 2], [3], [4, 5, 6], [7]]


def test_a_failure_reaches_only_the_request_that_caused_it():
    (first, failed, last), _ = send([1], [0], [2])
    assert (first, type(failed), last) == ([1], ZeroDivisionError, [0.5])


def test_a_full_queue_turns_requests_away():
    (first, second, refused), _ = send([1], [2], [4], max_waiting=2)
    assert (first, second, type(refused)) == ([1], [0.5], Overloaded)


def test_a_request_that_gives_up_does_not_harm_its_batch_or_the_next():
    async def scenario():
        batcher = Batcher(lambda words: [word.upper() for word in words])
        leaving, staying = (asyncio.create_task(batcher.submit([word])) for word in "ab")
        await asyncio.sleep(0)
        leaving.cancel()
        return await staying, await batcher.submit(["c"])

    assert asyncio.run(asyncio.wait_for(scenario(), 60)) == (["B"], ["C"])
