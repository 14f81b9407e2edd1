//! The system's allocator, with large buffers in huge pages. Linux otherwise hands out memory 4 KiB at a time, which
//! takes a third of the run on a file of some megabytes.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;

/// So many small pages take longer to get than one huge page does.
const WORTH_A_HUGE_PAGE: usize = HUGE_PAGE / 3;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// Whether `malloc` aligns well enough. The few other blocks are left to `System`.
fn suits_malloc(layout: Layout) -> bool {
    layout.align() <= align_of::<libc::max_align_t>()
}

// SAFETY: a block's alignment never changes, so it goes back to the allocator that it came from. `realloc` and `free`
// take blocks from `aligned_alloc` too.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe {
            match layout.size() {
                _ if !suits_malloc(layout) => System.alloc(layout),
                size if size < WORTH_A_HUGE_PAGE => libc::malloc(size).cast(),
                size => in_huge_pages(size.next_multiple_of(HUGE_PAGE)),
            }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe {
            if suits_malloc(layout) { libc::calloc(1, layout.size()).cast() } else { System.alloc_zeroed(layout) }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { if suits_malloc(layout) { libc::free(block.cast()) } else { System.dealloc(block, layout) } }
    }

    /// A buffer that grows stays in small pages, which the kernel can move without copying.
    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            if suits_malloc(layout) {
                libc::realloc(block.cast(), size).cast()
            } else {
                System.realloc(block, layout, size)
            }
        }
    }
}

#[cold]
fn in_huge_pages(size: usize) -> *mut u8 {
    // SAFETY: advice changes no content. If it is refused, small pages do as well.
    unsafe {
        let block = libc::aligned_alloc(HUGE_PAGE, size);
        if !block.is_null() {
            libc::madvise(block, size, libc::MADV_HUGEPAGE);
        }
        block.cast()
    }
}

#[cfg(test)]
mod tests {
    use super::HUGE_PAGE;

    #[test]
    fn a_large_buffer_starts_at_a_huge_page_and_keeps_its_content_as_it_grows_and_shrinks() {
        let mut numbers = Vec::with_capacity(200_000);
        assert_eq!(numbers.as_ptr() as usize % HUGE_PAGE, 0);
        (0..1_000_000_u64).for_each(|number| numbers.push(number));
        for length in [999_999, 300_000, 10] {
            numbers.truncate(length);
            numbers.shrink_to_fit();
            assert!(numbers.iter().copied().eq(0..length as u64));
        }
    }
}
