package library;

import org.junit.Test;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;

public class MemberTest {
	@Test
	public void testEmail() {
		assertThat(new Member("grace@example.com").getEmail(), is("grace@example.com"));
	}

	@Test
	public void testNoLoans() {
		assertThat(new Member("grace@example.com").getLoans(), is(empty()));
	}
}
