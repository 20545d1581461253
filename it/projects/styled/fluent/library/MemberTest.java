// Copyright the Town Library.

package library;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class MemberTest {
  private Member grace;

  @BeforeEach
  void join() {
    grace = new Member("grace@example.com");
  }

  @Test
  @DisplayName("a member keeps her address")
  void shouldKeepTheAddress() {
    var address = grace.getEmail();

    assertThat(address).startsWith("grace").endsWith("example.com");
  }

  @Test
  @DisplayName("a new member has no loans")
  void shouldStartWithoutLoans() {
    var loans = grace.getLoans();

    assertThat(loans).isEmpty();
  }
}
