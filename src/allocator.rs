//! The system's allocator, with large buffers in huge pages. Linux otherwise hands out memory 4 KiB at a time, which
//! takes a third of the run on a file of some megabytes.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;

/// So many small pages take longer to get than one huge page does.
const WORTH_A_HUGE_PAGE: usize = HUGE_PAGE / 3;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// Whole huge pages, for a buffer that fills a good part of one.
fn in_huge_pages(layout: Layout) -> Option<Layout> {
    Some(Some(layout).filter(|layout| layout.size() >= WORTH_A_HUGE_PAGE)?.align_to(HUGE_PAGE).ok()?.pad_to_align())
}

// SAFETY: every block comes from `System` and goes back to it with the same layout, which holds the one asked for.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(pages) = in_huge_pages(layout) else { return unsafe { System.alloc(layout) } };
        let block = unsafe { System.alloc(pages) };
        if !block.is_null() {
            // SAFETY: the range is ours, and advice changes no content. If it is refused, small pages do as well.
            unsafe { libc::madvise(block.cast(), pages.size(), libc::MADV_HUGEPAGE) };
        }
        block
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(in_huge_pages(layout).unwrap_or(layout)) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, in_huge_pages(layout).unwrap_or(layout)) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the new size, and the two blocks are distinct and hold what is copied.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, old.align());
            match (in_huge_pages(old), in_huge_pages(new)) {
                (None, None) => System.realloc(block, old, size),
                (before, after) if before == after => block,
                _ => {
                    let moved = self.alloc(new);
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, old.size().min(size));
                        self.dealloc(block, old);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::HUGE_PAGE;

    #[test]
    fn a_buffer_keeps_its_content_as_it_grows_into_huge_pages_and_shrinks_out_of_them() {
        let mut numbers = Vec::new();
        (0..1_000_000_u64).for_each(|number| numbers.push(number));
        assert_eq!(numbers.as_ptr().addr() % HUGE_PAGE, 0);
        for length in [999_999, 300_000, 10] {
            numbers.truncate(length);
            numbers.shrink_to_fit();
            assert!(numbers.iter().copied().eq(0..length as u64));
        }
    }
}
